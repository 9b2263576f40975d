stays:
  required: true
  unique: stay
  filled: [patient, stay, operated]
  columns:
    {patient: BIGINT, stay: BIGINT, age: BIGINT, operation: VARCHAR, operated: TIMESTAMP, home: TIMESTAMP, died: BIGINT}
results:
  filled: [patient]
  columns: {patient: BIGINT, test: VARCHAR, result: DOUBLE, drawn: TIMESTAMP, reported: TIMESTAMP}
