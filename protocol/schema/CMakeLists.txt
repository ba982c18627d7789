hantei_schema(game)
