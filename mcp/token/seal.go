package token

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
)

// cipherOf is AES-256-GCM under a key that cannot be derived from the secret's stored hash.
// Tokens in use depend on every detail of it.
func cipherOf(secret string) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, []byte(secret), nil, "clickcrew sealed credential v1", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func seal(secret, credential string) ([]byte, error) {
	aead, err := cipherOf(secret)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, []byte(credential), nil), nil
}

func unseal(secret string, sealed []byte) (string, error) {
	aead, err := cipherOf(secret)
	if err != nil {
		return "", err
	}
	credential, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", errors.New("the credential stored with this token is damaged: revoke the token and create another")
	}
	return string(credential), nil
}
