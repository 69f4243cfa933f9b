"""Who vouches for a release or a bundle. All signing and checking is done by `ssh-keygen`."""
