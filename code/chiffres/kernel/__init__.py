"""The process that runs one language of one chapter, and the protocol that it speaks."""
