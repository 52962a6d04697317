package scrub

import "strings"

// A name that ends with one of these is a credential's: access_token, X-Api-Key, user[password].
var credentialEndings = []string{
	"token", "tokens", "secret", "secrets", "password", "passwd", "passphrase", "passcode", "pwd", "jwt",
	"authorization", "credential", "credentials", "signature", "cookie", "assertion", "csrf", "xsrf",
	"apikey", "privatekey", "secretkey", "accesskey", "accesskeyid", "signingkey", "encryptionkey", "subscriptionkey",
	"sessionid", "sessid", "sessionkey", "cvc", "cvv", "cvc2", "cvv2", "cardnumber", "cardnum", "ccnumber",
	"passwordconfirmation", "passwordconfirm", "passwordhash", "password1", "password2", "codeverifier",
	"samlresponse",
}

// These are too short to tell anything as the end of a longer name.
var credentialNames = map[string]bool{"auth": true, "sig": true, "sid": true, "otp": true, "totp": true, "hmac": true}

// A name that ends with one of these may be a credential's, or not: ?code=404, ?key=price, ?state=open.
var doubtfulEndings = []string{
	"key",
	"code",
	"state",
	"session",
	"sess",
	"sid",
	"ticket",
	"nonce",
	"auth",
	"pin",
	"pass",
}

// plainName is a name in lower case, with only its letters and digits.
func plainName(name string) string {
	plain := make([]byte, 0, len(name))
	for _, b := range []byte(strings.ToLower(name)) {
		if isAlphanumeric(b) {
			plain = append(plain, b)
		}
	}
	return string(plain)
}

func endsWithAny(text string, endings []string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return false
}

// IsCredentialName reports the name of a parameter, member, cookie or prop whose value is surely a credential.
func IsCredentialName(name string) bool {
	plain := plainName(name)
	return credentialNames[plain] || endsWithAny(plain, credentialEndings)
}

// IsCredential reports a value that its name gives away as a credential, or its name and its look together.
func IsCredential(name, value string) bool {
	return IsCredentialName(name) || LooksGenerated(value) && endsWithAny(plainName(name), doubtfulEndings)
}

// LooksGenerated reports a value that a program made and no person would: long, unbroken, of letters and digits.
func LooksGenerated(value string) bool {
	const shortest = 12
	if len(value) < shortest || strings.ContainsAny(value, " @") {
		return false
	}
	var hasLetter, hasDigit bool
	for _, b := range []byte(value) {
		hasLetter = hasLetter || isLetter(b)
		hasDigit = hasDigit || isDigit(b)
	}
	return hasLetter && hasDigit
}
