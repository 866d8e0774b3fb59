"""What a plug-in may import. These names are kept from release to release."""
