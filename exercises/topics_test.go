//go:build slow

package main

import "maps"

// These are the reasons and the other answers for the exercises that have no crawler.
func init() {
	maps.Copy(reasons, map[string]string{
		"25": `asked twice about ann|Data race`,
		"26": `3 requests are inside, and the peak is [12]`,
		"27": `Is a failure remembered`,
		"28": `Data race.*MoveToFront`,
		"29": `Deadlock.*waiting for a lock.*waiting for a lock`,
		"30": `waited an hour for it in vain`,
		"31": `send on closed channel`,
		"32": `got: 200 at 100ms, 200 at 100ms, 200 at 100ms`,
		"33": `Send accepted \d messages, and Close returned when`,
		"34": `two orders can both get the last item`,
		"35": `a Feed does not put off the bark`,
		"36": `one call too many`,
		"37": `Deadlock.*walkers.Go`,
		"38": `Leak.*<-ctx.Done`,
		"39": `Nobody called Resolve, and Wait returned`,
		"40": `got: dead at 0s, dead at 11s`,
		"41": `was paid 0.*Ack is done, but its answer is lost`,
		"42": `Renew returned true, and before ttl had passed`,
	})
}
