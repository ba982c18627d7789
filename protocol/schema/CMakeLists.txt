hantei_schema(game)
hantei_schema(message)
