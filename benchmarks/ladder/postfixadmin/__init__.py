"""PostfixAdmin, in German."""
