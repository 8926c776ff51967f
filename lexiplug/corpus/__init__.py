"""The texts from which usages come: their readers, their index, and the questions it answers."""
