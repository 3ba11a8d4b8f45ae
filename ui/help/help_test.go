package help

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestGuideLinksResolveOffline(t *testing.T) {
	directory := t.TempDir()
	path, err := WriteGuide(directory, "en")
	page, readErr := os.ReadFile(path)
	if err != nil || readErr != nil || !bytes.Contains(page, []byte("<table>")) {
		t.Fatalf("guide = %.80q, errors %v, %v", page, err, readErr)
	}
	links := regexp.MustCompile(`(?:href|src)="([^"#]+)`).FindAllSubmatch(page, -1)
	for _, link := range links {
		if _, err := os.Stat(filepath.Join(directory, string(link[1]))); err != nil {
			t.Error(err)
		}
	}
	if len(links) < 3 {
		t.Errorf("the guide has %d links", len(links))
	}
}
