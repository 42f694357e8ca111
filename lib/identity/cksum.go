package identity

// Cksum is the CRC of the POSIX cksum utility. Package hash/crc32 cannot give
// it: this one is not bit-reflected, and folds in the length.
func Cksum(data string) uint32 {
	var crc uint32
	add := func(b byte) {
		crc ^= uint32(b) << 24
		for range 8 {
			crc = crc<<1 ^ 0x04c11db7*(crc>>31)
		}
	}
	for i := range len(data) {
		add(data[i])
	}
	for length := len(data); length > 0; length >>= 8 {
		add(byte(length))
	}
	return ^crc
}
