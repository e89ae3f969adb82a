package checkout

import "testing"

func TestARelativeURL(t *testing.T) {
	c := Checkout{CommonDir: "/src/app/.git"}
	for _, row := range []struct{ url, origin, want string }{
		{"../lib.git", "https://host.test/us/app.git/", "https://host.test/us/lib.git"},
		{"../../them/lib", "git@host.test:us/app", "git@host.test:them/lib"},
		{"./lib", "", "/src/app/lib"},
		{"../lib", "../bare/app.git", "/src/bare/lib"},
		{"https://other.test/lib", "https://host.test/app", "https://other.test/lib"},
		{"--option", "", ""},
	} {
		if got := c.resolve(row.url, row.origin); got != row.want {
			t.Errorf("%s from %q: got %q, want %q", row.url, row.origin, got, row.want)
		}
	}
}
