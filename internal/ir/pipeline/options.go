package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

func parseOptions(pass *payload.Pass, text string) (payload.PassOptions, error) {
	values := payload.PassOptions{}
	names := make([]string, len(pass.Options))
	for i, option := range pass.Options {
		values[option.Name] = option.Default
		names[i] = option.Name
	}
	settings, err := splitOutsideBrackets(text, " \t\r\n")
	if err != nil {
		return nil, err
	}
	given := map[string]bool{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		known := slices.Index(names, name)
		if known < 0 {
			unknown := payload.Errorf(payload.Loc{}, "the pass %s has no option %q", pass.Name, name)
			if nearest := spell.Nearest(name, names); nearest != "" {
				return nil, unknown.Helpf("did you mean %q?", nearest)
			}
			return nil, unknown.Helpf("`tinytile-interp ops %s` lists its options", pass.Name)
		}
		option := pass.Options[known]
		if value, err = normalize(option, unwrap(value)); err != nil {
			return nil, fmt.Errorf("option %s of the pass %s: %w", name, pass.Name, err)
		}
		if isList(option) && given[name] {
			value = values[name] + "," + value
		}
		values[name] = value
		given[name] = true
	}
	return values, nil
}

func isList(option payload.PassOption) bool {
	return option.Kind == payload.IntListOption || option.Kind == payload.TextListOption
}

// normalize checks a value against its option, and returns it as payload.PassOptions reads it.
func normalize(option payload.PassOption, value string) (string, error) {
	if option.Kind == payload.BoolOption {
		on, err := strconv.ParseBool(value)
		if err != nil && value != "" {
			return "", fmt.Errorf("%q is neither true nor false", value)
		}
		return strconv.FormatBool(on || value == ""), nil
	}
	items := []string{value}
	if isList(option) {
		items = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
	}
	for i := range items {
		items[i] = unwrap(strings.TrimSpace(items[i]))
		_, err := strconv.ParseInt(items[i], 10, 64)
		if err != nil && (option.Kind == payload.IntOption || option.Kind == payload.IntListOption) {
			return "", fmt.Errorf("%q is not an integer", items[i])
		}
		if option.Choices != nil && !slices.Contains(option.Choices, items[i]) {
			return "", fmt.Errorf("%q is not one of %s", items[i], strings.Join(option.Choices, ", "))
		}
	}
	return strings.Join(items, ","), nil
}

// unwrap removes one pair of quotes or braces.
func unwrap(text string) string {
	if len(text) >= 2 && slices.Contains([]string{`""`, `''`, "{}"}, text[:1]+text[len(text)-1:]) {
		return text[1 : len(text)-1]
	}
	return text
}

// splitOutsideBrackets splits at separators that are in no brackets or quotes, and drops blank parts.
func splitOutsideBrackets(text, separators string) ([]string, error) {
	var parts []string
	var quote rune
	depth := 0
	start := 0
	for i, r := range text + separators[:1] {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '{':
			depth++
		case r == ')' || r == '}':
			depth--
		case depth == 0 && strings.ContainsRune(separators, r):
			if strings.TrimSpace(text[start:i]) != "" {
				parts = append(parts, text[start:i])
			}
			start = i + 1
		}
	}
	if depth != 0 || quote != 0 {
		return nil, fmt.Errorf("the brackets or quotes in %q do not pair up", text)
	}
	return parts, nil
}
