package cache

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"
)

func generateValue(seed byte, length int) []byte {
	value := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(value)
	return value
}

func TestCorruptEntryIsMiss(t *testing.T) {
	store, key, value := New(t.TempDir(), "", 1<<20), []byte("key"), generateValue(1, 200)
	store.Put(key, value)
	if actual, ok := store.Get(key); !ok || !bytes.Equal(actual, value) {
		t.Fatalf("Get of an intact entry = %x, %v", actual, ok)
	}
	intact, _ := os.ReadFile(store.getPath(key))
	for offset := range intact {
		flipped := slices.Clone(intact)
		flipped[offset] ^= 0x81
		for _, content := range [][]byte{intact[:offset], flipped} {
			if err := os.WriteFile(store.getPath(key), content, 0o600); err != nil {
				t.Fatal(err)
			}
			if actual, ok := store.Get(key); ok && !bytes.Equal(actual, value) {
				t.Fatalf("corruption at offset %d of %d bytes returned a different value", offset, len(content))
			}
		}
	}
}

func TestOtherSaltIsMiss(t *testing.T) {
	directory := t.TempDir()
	New(directory, "old", 1<<20).Put([]byte("key"), []byte("value"))
	if _, ok := New(directory, "new", 1<<20).Get([]byte("key")); ok {
		t.Error("Get returned an entry written with another salt")
	}
}

func TestEvictsLeastRecentlyUsed(t *testing.T) {
	const maxBytes, entryCount = 32_000, 100
	store := New(t.TempDir(), "", maxBytes)
	for index := range byte(entryCount) {
		store.Put([]byte{index}, generateValue(index, 1000))
		if err := os.Chtimes(store.getPath([]byte{index}), time.Time{}, time.Unix(int64(index), 0)); err != nil {
			t.Fatal(err)
		}
		if _, ok := store.Get([]byte{0}); !ok {
			t.Fatalf("the most recently used entry was evicted by entry %d", index)
		}
	}
	_, hasOld := store.Get([]byte{1})
	_, hasNew := store.Get([]byte{entryCount - 1})
	size, err := store.Clear()
	if hasOld || !hasNew || size > maxBytes || size < maxBytes/2 || err != nil {
		t.Errorf("old entry %v, new entry %v, size %d, error %v", hasOld, hasNew, size, err)
	}
	if entries, _ := os.ReadDir(store.directory); len(entries) != 0 {
		t.Errorf("Clear left %d entries", len(entries))
	}
}
