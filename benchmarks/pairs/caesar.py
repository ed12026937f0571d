def rotate(message, key):
    out = ""
    for ch in message.upper():
        if 65 <= ord(ch) <= 90:
            out += chr((ord(ch) - 65 + key) % 26 + 65)
        else:
            out += ch
    return out


cipher = rotate("Lazy zebras walk at dawn", 7)
print(cipher)
print(rotate(cipher, -3))
print(cipher[5:11])
