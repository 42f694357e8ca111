package project

import (
	"slices"
	"strings"

	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
)

// Environ is the environment for a child that is to find its own identity: ours,
// without git's location and without any checkout's identity or values of [worktree.env].
func Environ() []string {
	return slices.DeleteFunc(git.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return identity.IsVariable(name) || isFromTask(name)
	})
}

// EnvironAs is Environ for a command that runs as the given identity.
func EnvironAs(id identity.Identity, resources []string) []string {
	env := Environ()
	for _, variable := range id.Variables(resources) {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

// InheritableKeys names the keys that inherit_env could take from the env files
// of the checkout at root. The ports that the app listens on are not among them.
func InheritableKeys(root string, files []string) (keys []string, _ error) {
	for _, file := range files {
		definitions, err := envfile.Read(root, []string{file})
		if err != nil {
			return nil, err
		}
		for key, definition := range definitions {
			if isInheritable(definition.Entry) && !isOwnPort(key) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

func isInheritable(entry envfile.Entry) bool {
	// The last line of an unquoted Base64 secret looks like a key, in mixed case or with only padding after it.
	key := entry.Key
	mixed := key != strings.ToUpper(key) && key != strings.ToLower(key) && !strings.Contains(key, "_")
	rest, _, _ := strings.Cut(entry.Value, "-----END")
	return !mixed && strings.Trim(strings.ReplaceAll(rest, `\n`, ""), "=\\ \t") != "" && !identity.IsVariable(key)
}

// isOwnPort reports PORT and its kin, such as API_PORT. The port of a service that tasks may share is not one.
func isOwnPort(key string) bool {
	services := strings.Fields(`DB DATABASE POSTGRES POSTGRESQL PG MYSQL MARIADB MSSQL SQL MONGO MONGODB REDIS VALKEY
		CACHE MEMCACHED SMTP MAIL MAILER EMAIL IMAP RABBITMQ AMQP KAFKA NATS MQTT BROKER ELASTICSEARCH CLICKHOUSE
		S3 MINIO LDAP SSH FTP SFTP PROXY`)
	words := strings.Split(key, "_")
	isService := func(word string) bool { return slices.Contains(services, word) }
	return words[len(words)-1] == "PORT" && !slices.ContainsFunc(words, isService)
}
