"""Other languages: find the words in the sources, and put a catalogue's in their place."""
