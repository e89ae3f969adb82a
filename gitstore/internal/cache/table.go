package cache

// spareBytes is how much a table keeps of what its last writer did not use.
const spareBytes = 512 << 10

// A Table holds many small answers in one file, for those that are wanted by
// the hundred. Of two processes that save it at once, one's additions are lost.
type Table struct {
	dir   *Dir
	key   Key
	rows  []row // the most recently used first, then additions
	index map[string]int
	grown bool
}

type row struct {
	key, value string
	used       bool
}

// Table returns the table under key. It is read on first use.
func (d *Dir) Table(key Key) *Table { return &Table{dir: d, key: key} }

func (t *Table) load() {
	if t.index != nil {
		return
	}
	value, _ := t.dir.Get(t.key)
	for r := NewReader(value); r.More(); {
		t.rows = append(t.rows, row{key: r.Text(), value: r.Text()})
	}
	t.index = make(map[string]int, len(t.rows))
	for i, row := range t.rows {
		t.index[row.key] = i
	}
}

// Get returns the answer under key.
func (t *Table) Get(key string) (string, bool) {
	t.load()
	i, ok := t.index[key]
	if !ok {
		return "", false
	}
	t.rows[i].used = true
	return t.rows[i].value, true
}

// Put adds an answer, unless there is one.
func (t *Table) Put(key, value string) {
	if _, ok := t.Get(key); !ok {
		t.index[key] = len(t.rows)
		t.rows = append(t.rows, row{key, value, true})
		t.grown = true
	}
}

// Save writes the table if it grew.
func (t *Table) Save() {
	if !t.grown {
		return
	}
	var used, spare Writer
	for _, row := range t.rows {
		w := &used
		if !row.used {
			w = &spare
			if len(spare)+len(row.value) > spareBytes {
				continue
			}
		}
		w.String(row.key)
		w.String(row.value)
	}
	t.dir.Put(t.key, append(used, spare...))
	t.grown = false
}
