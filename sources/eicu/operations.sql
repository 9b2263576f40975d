-- The group of an operative APACHE admission diagnosis, given by its name or by its whole admitdxpath.
-- The names say why as well as what ("Diverticular disease, surgery for"); the group keeps only the likely operation.
-- Asides such as "(excluding transphenoidal)" name what the diagnosis is not, so they are cut before matching.
CREATE OR REPLACE MACRO apache_procedure_group(diagnosis) AS
    CASE WHEN diagnosis IS NOT NULL THEN list_transform(
        [regexp_replace(diagnosis, '^.*\||\((excluding|except|not|if|with or without) .*', '', 'g')],
        lambda name: coalesce(group_of_name(name), 'other')
    )[1] END;
