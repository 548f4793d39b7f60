package library

// IsValueText reports whether a text that reads like a message is how one of the standard library's
// values prints. It is no likelier to change than the text of any other value.
func IsValueText(text string) bool {
	return text == "invalid IP" || text == "invalid Prefix" || text == "invalid AddrPort"
}
