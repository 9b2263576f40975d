# Staging has already given every test its concept's name and unit.
has_every_concept: true
