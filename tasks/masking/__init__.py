"""Find secrets in text and on screens, however they are spelt, and mask them."""
