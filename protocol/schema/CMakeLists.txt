hantei_schema(game FLAGS --reflect-names)
hantei_schema(message)
hantei_schema(recording message.fbs)
target_link_libraries(hantei_recording_schema INTERFACE hantei_message_schema)
