"""LibreOffice Calc: an extension that carries the rules with it."""
