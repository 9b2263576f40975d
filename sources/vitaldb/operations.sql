-- The group of a VitalDB case: by the operation's name, or by its type where the name is as vague as "Excision".
CREATE OR REPLACE MACRO vitaldb_procedure_group(opname, optype) AS coalesce(group_of_name(opname), CASE
    WHEN regexp_full_match(optype, '(?i)Thyroid') THEN 'thyroidectomy'
    WHEN regexp_full_match(optype, '(?i)Breast') THEN 'other_breast'
    WHEN regexp_full_match(optype, '(?i)Vascular') THEN 'other_vascular'
    WHEN regexp_full_match(optype, '(?i)Biliary/Pancreas|Hepatic') THEN 'other_hepatobiliary'
    WHEN regexp_full_match(optype, '(?i)Stomach|Colorectal') THEN 'other_gastrointestinal'
END, 'other');
