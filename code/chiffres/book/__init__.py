"""The book as data: values, quotations and outputs, and the Markdown that is woven from them."""
