"""Documents to and from TOML, with errors that name the line and saves that keep comments."""
