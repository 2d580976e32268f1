package timeline

import (
	"hash/maphash"
	"slices"
)

// An entry is what the Recorder knows of a URL.
type entry struct {
	hash           uint64 // stands in for the URL; 0 in a free slot
	index          int32  // into Run.Pages once it is fetched, and into urlTable.links until then
	fetched, saved bool
}

// A link is a URL, and the index of the first page on which it was found.
type link struct {
	url    string // "" once it is fetched, or barred
	parent int32
}

// A urlTable is a hash table of every known URL.
//
// It does the job of a map, for speed alone. Every link of every page is looked
// up, and in a map each lookup misses the CPU's cache several times, which
// doubles the cost of recording. Here the misses of a page's links overlap.
type urlTable struct {
	slots []entry // a power of two of them
	used  int
	links []link
}

var seed = maphash.MakeSeed()

func hash(url string) uint64 { return max(maphash.String(seed, url), 1) }

// find returns the slot with that hash, or else the free one where it belongs.
func (t *urlTable) find(hash uint64) *entry {
	for i := hash; ; i++ {
		if slot := &t.slots[i&uint64(len(t.slots)-1)]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

// set stores e in the slot that find has just returned for its hash.
func (t *urlTable) set(slot *entry, e entry) {
	if slot.hash == 0 {
		t.used++
	}
	*slot = e
	if old := t.slots; t.used > len(old)*3/4 {
		t.slots = make([]entry, 2*len(old))
		for _, e := range old {
			if e.hash != 0 {
				*t.find(e.hash) = e
			}
		}
	}
}

// addLinks notes that a page links to these URLs, unless they are known already.
func (t *urlTable) addLinks(parent int32, urls []string) {
	var hashes [32]uint64
	var misses [len(hashes)]int
	for chunk := range slices.Chunk(urls, len(hashes)) {
		for i, url := range chunk {
			hashes[i] = hash(url)
		}
		// Most links are known, and in the first slot tried. This loop does
		// nothing else, so that its loads overlap.
		n := 0
		for i, h := range hashes[:len(chunk)] {
			misses[n] = i
			if t.slots[h&uint64(len(t.slots)-1)].hash != h {
				n++
			}
		}
		for _, i := range misses[:n] {
			if slot := t.find(hashes[i]); slot.hash == 0 {
				t.set(slot, entry{hash: hashes[i], index: int32(len(t.links))})
				t.links = append(t.links, link{chunk[i], parent})
			}
		}
	}
}

// takeLink returns the parent of the URL in slot, or -1, and drops it from the
// links that are yet to be fetched.
func (t *urlTable) takeLink(slot *entry) (parent int32) {
	if slot.hash == 0 || slot.fetched {
		return -1
	}
	t.links[slot.index].url = ""
	return t.links[slot.index].parent
}
