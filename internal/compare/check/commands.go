package check

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/structlens/structlens/model"
)

// ParseCommands reads a compile_commands.json that lies in dir.
func ParseCommands(text []byte, dir string) (map[string]Command, error) {
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &entries); err != nil {
		return nil, fmt.Errorf("it is no compilation database (%w); generate it again, or name another with --compile-commands", err)
	}
	commands := map[string]Command{}
	for _, entry := range entries {
		home := resolveIn(dir, entry.Directory)
		arguments := entry.Arguments
		if model.IsAbsolute(home) && home[0] != '/' { // on Windows a backslash escapes nothing
			entry.Command = strings.ReplaceAll(entry.Command, `\`, "/")
		}
		if len(arguments) == 0 {
			var err error
			if arguments, err = shellquote.Split(entry.Command); err != nil {
				return nil, fmt.Errorf("the command for %q: %w", entry.File, err)
			}
		}
		commands[resolveIn(home, entry.File)] = parseArguments(arguments, home)
	}
	return commands, nil
}

func resolveIn(dir, file string) string {
	return path.Clean(model.Site{File: strings.ReplaceAll(file, `\`, "/"), Dir: dir}.Path())
}

func parseArguments(arguments []string, dir string) Command {
	c := Command{Macros: map[string]bool{}}
	for i := 0; i < len(arguments); i++ {
		for _, option := range []string{"-I", "/I", "-iquote", "-isystem", "-idirafter", "-include", "/FI", "-D", "/D", "-U"} {
			value, ok := strings.CutPrefix(arguments[i], option)
			if !ok {
				continue
			}
			if value == "" && i+1 < len(arguments) {
				i++
				value = arguments[i]
			}
			switch option {
			case "-include", "/FI":
				c.Forced = append(c.Forced, resolveIn(dir, value))
			case "-D", "/D", "-U":
				name, number, _ := strings.Cut(value, "=")
				if number != "0" { // "#ifdef X" and "#if X" would disagree
					c.Macros[name] = option != "-U"
				}
			default:
				c.IncludePath = append(c.IncludePath, resolveIn(dir, value))
			}
			break
		}
	}
	return c
}
