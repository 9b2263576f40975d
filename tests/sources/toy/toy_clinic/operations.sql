CREATE OR REPLACE MACRO clinic_group(operation) AS coalesce(group_of_name(operation), 'other');
