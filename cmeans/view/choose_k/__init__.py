"""The Choose k page's charts and sentences."""
