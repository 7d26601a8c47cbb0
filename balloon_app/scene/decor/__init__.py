"""What can be put on a balloon: ink, stickers, words, a photo, a face, and sculpting."""
