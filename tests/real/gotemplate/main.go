// Runs Go's text/template as KWOK does, with stand-ins of the same signatures for KWOK's functions.
//
// It reads a JSON list of {template, object} and writes a list of {output, error}.
// Without an object, a template is only parsed.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strconv"
	"strings"
	"text/template"
	"time"
)

var functions = template.FuncMap{
	"Now": func() string { return time.Now().Format(time.RFC3339Nano) },
	"Quote": func(value any) (string, error) {
		text, err := json.Marshal(value)
		if err != nil || text[0] == '"' {
			return string(text), err
		}
		return strconv.Quote(string(text)), nil
	},
	// JSON is YAML, and the standard library has no other.
	"YAML": func(value any, indent ...int) (string, error) {
		text, err := json.Marshal(value)
		if len(indent) == 0 {
			return string(text) + "\n", err
		}
		newline := "\n" + strings.Repeat("  ", indent[0])
		return newline + string(text) + newline, err
	},
	"NodeConditions": func() any {
		return []any{
			map[string]any{"type": "Ready", "status": "True", "reason": "Up", "message": "it is: up"},
			map[string]any{"type": "DiskPressure", "status": "False", "reason": "Empty", "message": "no"},
		}
	},
	"NodeIP":     func() string { return "192.0.2.1" },
	"NodeIPWith": func(node string) string { return "192.0.2.1" },
	"PodIPWith": func(node string, hostNetwork bool, uid, name, namespace string) (string, error) {
		if hostNetwork {
			return "192.0.2.1", nil
		}
		return "198.18.0.2", nil
	},
}

func run(text string, object any) (string, error) {
	parsed, err := template.New("_").Funcs(functions).Parse(text)
	if err != nil || object == nil {
		return "", err
	}
	var output strings.Builder
	err = parsed.Execute(&output, object)
	return output.String(), err
}

func main() {
	var cases []struct {
		Template string
		Object   any
	}
	decoder := json.NewDecoder(os.Stdin)
	decoder.UseNumber()
	if err := decoder.Decode(&cases); err != nil {
		log.Fatal(err)
	}
	results := []map[string]string{}
	for _, each := range cases {
		output, err := run(each.Template, each.Object)
		result := map[string]string{"output": output, "error": ""}
		if err != nil {
			result["error"] = err.Error()
		}
		results = append(results, result)
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}
