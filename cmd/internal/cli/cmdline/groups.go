package cmdline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The annotations that keep the order of the help, which cobra and pflag would make alphabetical.
const (
	// commandOrder is on a command with subcommands, and has their names.
	commandOrder = "command-order"
	// flagPlace is on a flag, and has its group's title and its position among all grouped flags.
	flagPlace = "flag-place"
)

// AddGroup adds commands to parent. Its help lists them under title, in the order given.
func AddGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	if parent.Annotations == nil {
		parent.Annotations = map[string]string{}
	}
	for _, cmd := range commands {
		cmd.GroupID = title
		parent.Annotations[commandOrder] += " " + cmd.Name()
	}
	parent.AddCommand(commands...)
}

// Subcommands returns the commands below parent that its help shows, in the order that it shows them.
func Subcommands(parent *cobra.Command) []*cobra.Command {
	order := strings.Fields(parent.Annotations[commandOrder])
	shown := slices.DeleteFunc(slices.Clone(parent.Commands()), func(cmd *cobra.Command) bool { return !cmd.IsAvailableCommand() })
	slices.SortStableFunc(shown, func(a, b *cobra.Command) int {
		return slices.Index(order, a.Name()) - slices.Index(order, b.Name())
	})
	return shown
}

// A FlagGroup is a part of a command's help: a title, and the names of the flags below it.
type FlagGroup struct {
	Title string
	Names []string
}

// GroupFlags makes the help list flags in these groups, in the order given. It panics on a name that flags lacks.
func GroupFlags(flags *pflag.FlagSet, groups []FlagGroup) {
	position := 0
	for _, group := range groups {
		for _, name := range group.Names {
			err := flags.SetAnnotation(name, flagPlace, []string{group.Title, strconv.Itoa(position)})
			if err != nil {
				panic(err)
			}
			position++
		}
	}
}

// A FlagSection is the flags of one group. Flags that are in no group have no title.
type FlagSection struct {
	Title string
	Flags *pflag.FlagSet
}

// FlagSections splits flags as [GroupFlags] said. The flags that are in no group come last, sorted by name.
func FlagSections(flags *pflag.FlagSet) []FlagSection {
	var grouped []*pflag.Flag
	rest := FlagSection{Flags: &pflag.FlagSet{SortFlags: true}}
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[flagPlace] == nil {
			rest.Flags.AddFlag(flag)
		} else {
			grouped = append(grouped, flag)
		}
	})
	slices.SortFunc(grouped, func(a, b *pflag.Flag) int { return positionOf(a) - positionOf(b) })
	var sections []FlagSection
	for _, flag := range grouped {
		title := flag.Annotations[flagPlace][0]
		if len(sections) == 0 || sections[len(sections)-1].Title != title {
			sections = append(sections, FlagSection{Title: title, Flags: &pflag.FlagSet{}})
		}
		sections[len(sections)-1].Flags.AddFlag(flag)
	}
	return append(sections, rest)
}

func positionOf(flag *pflag.Flag) int {
	position, _ := strconv.Atoi(flag.Annotations[flagPlace][1]) // GroupFlags wrote a number
	return position
}
