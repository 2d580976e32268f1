package broker

import (
	"crypto/tls"
	"encoding/pem"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// snapshot returns the name and size of everything in dir, with its time.
func snapshot(t *testing.T, dir string) (files []string) {
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		files = append(files, path, fs.FormatFileInfo(info), info.ModTime().String())
		return err
	}))
	return files
}

func TestRefusedFolderStaysUntouched(t *testing.T) {
	write := func(name, text string) func(string) {
		return func(dir string) { require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	}
	for want, prepare := range map[string]func(dir string){
		`other files, such as "notes.txt"`: write("notes.txt", "mine"),
		"it holds theirs, not ours":        write(labelFile, `{"format":1,"holds":"theirs"}`),
		"its format is version 3":          write(labelFile, `{"format":3,"holds":"ours"}`),
		"is damaged":                       write(labelFile, `{"form`),
		"another process is using it": func(dir string) {
			lock, err := claim(dir, "ours")
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, lock.Unlock()) })
		},
	} {
		dir := t.TempDir()
		prepare(dir)
		before := snapshot(t, dir)
		_, err := Start(nil, dir, "ours")
		require.ErrorContains(t, err, want)
		assert.Equal(t, before, snapshot(t, dir), want)
	}
}

func TestPortInUse(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, err = Start(listener.Addr().(*net.TCPAddr), "", "")
	assert.ErrorContains(t, err, "the broker did not start")
}

func TestHostsShowNoCredentials(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost":                       "localhost",
		"me:secret@a:1, tls://secret@b:2": "a:1, b:2",
		"nats://a:1,":                     "a:1",
		"nats://me:secret%2F@[::1]:4222/": "[::1]:4222",
		"nats://me:secret/@a":             "",
		"nats://secret#@a":                "",
		"nats://me:secret%@a":             "",
		"http://me:secret@a":              "",
		"":                                "",
	} {
		hosts, err := Remote{URLs: typed}.Hosts()
		assert.Equal(t, want, hosts, typed)
		if want == "" {
			require.Error(t, err, typed)
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}

// guarded starts a server that asks who is calling, and returns its address.
func guarded(t *testing.T, options *server.Options) string {
	options.Host, options.Port, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	options.AuthTimeout, options.TLSTimeout = 60, 60 // seconds, for a busy machine
	s, err := server.NewServer(options)
	require.NoError(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	return s.Addr().String()
}

func save(t *testing.T, data []byte) (name string) {
	name = filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(name, data, 0o600))
	return name
}

func TestPasswordAndTLS(t *testing.T) {
	https := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	defer https.Close()
	ca := save(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: https.Certificate().Raw}))
	url := "tls://me:secret@" + guarded(t, &server.Options{
		Username: "me", Password: "secret", TLSConfig: &tls.Config{Certificates: https.TLS.Certificates},
	})

	conn, err := Remote{URLs: url, CA: ca}.Connect()
	require.NoError(t, err)
	conn.Close()

	for want, remote := range map[string]Remote{
		"certificate":             {URLs: url},
		"Authorization Violation": {URLs: strings.Replace(url, "secret", "secret2", 1), CA: ca},
	} {
		_, err := remote.Connect()
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestNKey(t *testing.T) {
	user, stranger := must(nkeys.CreateUser()), must(nkeys.CreateUser())
	url := guarded(t, &server.Options{Nkeys: []*server.NkeyUser{{Nkey: must(user.PublicKey())}}})
	seed := string(must(user.Seed()))

	conn, err := Remote{URLs: url, NKey: save(t, []byte(seed+"\r\n"))}.Connect()
	require.NoError(t, err)
	conn.Close()

	_, err = Remote{URLs: url, NKey: save(t, must(stranger.Seed()))}.Connect()
	require.ErrorContains(t, err, "Authorization Violation")
	_, err = Remote{URLs: url, NKey: save(t, []byte(seed[:30]))}.Connect()
	require.ErrorContains(t, err, "-nkey")
	assert.NotContains(t, err.Error(), seed[:30])
}

func TestCreds(t *testing.T) {
	operator, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	id, accounts := must(account.PublicKey()), &server.MemAccResolver{}
	require.NoError(t, accounts.Store(id, must(jwt.NewAccountClaims(id).Encode(operator))))
	url := guarded(t, &server.Options{TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: accounts})
	seed := must(user.Seed())
	signedBy := func(account nkeys.KeyPair) string {
		return save(t, must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), seed)))
	}

	conn, err := Remote{URLs: url, Creds: signedBy(account)}.Connect()
	require.NoError(t, err)
	conn.Close()

	_, err = Remote{URLs: url, Creds: signedBy(must(nkeys.CreateAccount()))}.Connect()
	require.ErrorContains(t, err, "Authorization Violation")

	// The client would send this file's whole text, the seed, as the user's token.
	_, err = Remote{URLs: url, Creds: save(t, seed)}.Connect()
	require.ErrorContains(t, err, "-creds")
	assert.NotContains(t, err.Error(), string(seed))
}
