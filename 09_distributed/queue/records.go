package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

// These keep a record within a server's default limit of 1 MiB, even where JSON
// spends six bytes on each. The fetcher refuses far shorter URLs.
const (
	maxURL  = 64 << 10
	maxText = 32 << 10
)

func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// relative returns url as it is stored.
func (q *Queue) relative(url string) string {
	return clip(strings.TrimPrefix(url, q.base), maxURL)
}

// A record is a page as it is stored.
type record struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	Error  string `json:"error,omitzero"`

	Skipped bool       `json:"skipped,omitzero"` // barred by robots.txt after it was queued: no line in the output
	Retry   bool       `json:"retry,omitzero"`   // a resume should try it again
	After   checkpoint `json:"after"`            // the stream of URLs, with this page's links in it

	task, seq uint64 // its task's number, and its own in the pages stream
}

func (q *Queue) newRecord(page web.Page) record {
	r := record{URL: q.relative(page.URL), Status: page.Status, Title: clip(page.Title, maxText), After: q.checkpoint()}
	if page.Err != nil {
		r.Error = clip(page.Err.Error(), maxText)
		r.Skipped = errors.Is(page.Err, lesson.ErrSkipped)
		r.Retry = r.Skipped || web.Temporary(page.Err)
	}
	return r
}

// importRecords saves the stored pages that this process does not have yet. It
// deletes the records that are not sound, and those up to the sequence number
// retryUpTo that are worth another try.
func (q *Queue) importRecords(retryUpTo uint64) error {
	records, err := q.readRecords()
	if err != nil || len(records) == 0 {
		return err
	}
	if err := q.readURLs(); err != nil { // second: it then reaches every sound record's checkpoint
		return err
	}
	for _, r := range records {
		sound := q.matches(r.After) && (r.task != q.startTask || q.hasStartInfo)
		if !sound || r.Retry && r.seq <= retryUpTo && r.task <= q.lastAllowed {
			err = q.deleteRecord(r.seq)
		} else if q.tasks.claim(r.task, saved) == unclaimed && !r.Skipped {
			page := web.Page{URL: q.base + r.URL, Status: r.Status, Title: r.Title}
			if r.Error != "" {
				page.Err = errors.New(r.Error)
			}
			err = q.part.Import(page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readRecords returns the records that were stored since the last call.
func (q *Queue) readRecords() (records []record, err error) {
	msgs, err := q.readAfter(q.pages, q.pagesRead)
	if err != nil {
		return nil, err
	}
	for _, msg := range msgs {
		q.pagesRead = msg.seq
		if msg.key == startKey {
			q.hasStartInfo = true
			continue
		}
		r := record{seq: msg.seq}
		r.task, err = strconv.ParseUint(msg.key, 10, 64)
		if err := errors.Join(err, json.Unmarshal(msg.data, &r)); err != nil {
			return nil, fmt.Errorf("the record %s is damaged: %w", q.subject("pages", msg.key), err)
		}
		records = append(records, r)
	}
	upgrade(records)
	return records, nil
}

// upgrade fills in what the records of format 1 lack. For a checkpoint they get
// the latest of their own tasks. Any failure but a plain "no" is tried again.
func upgrade(records []record) {
	var latest uint64
	for _, r := range records {
		if r.After.Seq == 0 {
			latest = max(latest, r.task)
		}
	}
	for i := range records {
		if r := &records[i]; r.After.Seq == 0 {
			refused := r.Status/100 == 4 && r.Status != http.StatusRequestTimeout && r.Status != http.StatusTooManyRequests
			r.After.Seq, r.Retry = latest, r.Error != "" && !refused
		}
	}
}

func (q *Queue) deleteRecord(seq uint64) error {
	return q.retry(func(ctx context.Context) error {
		err := q.pages.DeleteMsg(ctx, seq)
		if err == nil {
			return nil
		}
		if _, gone := q.pages.GetMsg(ctx, seq); errors.Is(gone, jetstream.ErrMsgNotFound) {
			return nil // another process was quicker
		}
		return err
	})
}
