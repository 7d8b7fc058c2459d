"""The boundary around other people's code: how it is found, built, called, checked and fingerprinted."""
