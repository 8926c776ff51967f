"""From corpus lines to senses: matching, new senses, grouping and synonyms."""
