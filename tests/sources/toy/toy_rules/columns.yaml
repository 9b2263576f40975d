ids: [patient, stay]
tables:
  stays:
    known: operated
    columns: [age, operation, operated]
    later:
      - {known: home, times: [home], values: [died]}
  results:
    known: greatest(drawn, reported)
    columns: [test, result, drawn, reported]
