"""Source codes: their construction, their lengths, and the typical set that bounds them."""
