# Common mistakes, measured on every cohort with one of their `anchors` (all, if none is listed) unless its paper
# makes the same one. Each changes `settings`, or adds the `columns` of a query that has one row per encounter_id.
# A source's folder may list more, in a mistakes.yaml of its own.

event_time:
  description: A fact counts from when it happened, not from when it was recorded or reported.
  settings: {timing: {event_time: true}}

split_by_case:
  description: Operations are split at random, so one patient can be in both training and test.
  settings: {split: {unit: case}}
