"""From files under a user's own names, units and spellings to the tables that sources/tables/ declares."""
