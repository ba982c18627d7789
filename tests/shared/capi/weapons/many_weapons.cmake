# Writes many_weapons.toml: 1,024 rays. Weapon n is in slot n % 32, and does n damage.
set(text "[[rigs]]\nname = 'player'\nsets = [{ name = 'damage', capsules = [{ name = 'head', centre_m = [0, 1.6, 0], radius_m = 0.15 }] }]\n")
foreach(index RANGE 1023)
  math(EXPR slot "${index} % 32")
  string(APPEND text "[[weapons]]\nname = 'gun_${index}'\nkind = 'ray'\ncooldown_ms = 60000\nslot = ${slot}\ndamage = ${index}\n")
endforeach()
file(CONFIGURE OUTPUT many_weapons.toml CONTENT "@text@" @ONLY)
