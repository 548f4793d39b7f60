package sarif

import "encoding/json"

// IsOwn reports whether a file's content is a log that Write wrote, and holds no other tool's run.
func IsOwn(content []byte) bool {
	var log struct {
		Runs []struct {
			Tool struct{ Driver struct{ Name string } }
		}
	}
	return json.Unmarshal(content, &log) == nil && len(log.Runs) == 1 && log.Runs[0].Tool.Driver.Name == toolName
}
