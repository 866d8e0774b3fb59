"""What a shot shows at one moment: puppets, camera and titles."""
