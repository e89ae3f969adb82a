package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"

	"github.com/mdlayher/netlink"
	"golang.org/x/sys/unix"
)

var errClosed = errors.New("its process has closed the socket")

// These are the messages of sock_diag(7). Ports and addresses are in network order.
type (
	socketID struct {
		LocalPort, RemotePort [2]byte
		Local, Remote         [16]byte
		Interface             uint32
		Cookie                [2]uint32
	}
	question struct {
		Family, Protocol, Extensions, _ uint8
		States                          uint32
		ID                              socketID
	}
	answer struct {
		Family, State, Timer, Retransmits uint8
		ID                                socketID
		Expires, ReadQueue, WriteQueue    uint32
		UID, Inode                        uint32
	}
)

// anyValue stands for all states, and for no cookie.
const anyValue = ^uint32(0)

func ownerOf(local, remote netip.AddrPort) (int, error) {
	found, err := ask(questionFor(local, remote))
	if errors.Is(err, unix.ENOENT) {
		return 0, errNoSocket
	}
	if err != nil {
		return 0, err
	}
	// Where no connection fits, the kernel answers with a listener on that port.
	if binary.BigEndian.Uint16(found.ID.RemotePort[:]) != remote.Port() {
		return 0, errNoSocket
	}
	// A closed socket lingers, and may then claim to be root's.
	if found.Inode == 0 {
		return 0, errClosed
	}
	return int(found.UID), nil
}

func questionFor(local, remote netip.AddrPort) question {
	q := question{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: anyValue}
	if local.Addr().Is4() {
		q.Family = unix.AF_INET
	}
	q.ID.Cookie = [2]uint32{anyValue, anyValue}
	binary.BigEndian.PutUint16(q.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(q.ID.RemotePort[:], remote.Port())
	copy(q.ID.Local[:], local.Addr().AsSlice())
	copy(q.ID.Remote[:], remote.Addr().AsSlice())
	return q
}

func ask(q question) (answer, error) {
	var found answer
	data, err := binary.Append(nil, binary.NativeEndian, q)
	if err != nil {
		return found, err
	}
	kernel, err := netlink.Dial(unix.NETLINK_SOCK_DIAG, nil)
	if err != nil {
		return found, err
	}
	defer kernel.Close()
	replies, err := kernel.Execute(netlink.Message{Header: netlink.Header{Type: unix.SOCK_DIAG_BY_FAMILY, Flags: netlink.Request}, Data: data})
	if err != nil {
		return found, err
	}
	if len(replies) == 0 {
		return found, errNoSocket
	}
	_, err = binary.Decode(replies[0].Data, binary.NativeEndian, &found)
	return found, err
}
