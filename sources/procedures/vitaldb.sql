-- The group of a VitalDB case: by the operation's name, or by its type where the name is too vague.
CREATE OR REPLACE MACRO vitaldb_procedure_group(opname, optype) AS
    coalesce(group_of_name(opname), group_of_vitaldb_type(optype), 'other');
