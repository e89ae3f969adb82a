// Package lease claims, keeps alive and releases leases, and drops the records that no rule needs.
package lease
