package scope

import "testing"

// A team's jobs may run different releases, so no package may ever move.
func TestShardsAreFrozen(t *testing.T) {
	for path, want := range map[string]int{"m/dep": 1, "m/low": 2, "m/use": 3} {
		for shard := 1; shard <= 3; shard++ {
			if got := (&Options{Shard: shard, Shards: 3}).InShard(path); got != (shard == want) {
				t.Errorf("%s in shard %d/3: got %t", path, shard, got)
			}
		}
	}
}
