"""The bank of exercises with drawn data: the site's drills, and the exams of `./livre exam`.

The exercises themselves are in cours/exercices/. docs/teaching.md says how to write one.
"""
