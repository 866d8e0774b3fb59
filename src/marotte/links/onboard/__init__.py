"""The far end of the onboard protocol, which `marotte onboard` runs, and shows exported for the firmware."""
